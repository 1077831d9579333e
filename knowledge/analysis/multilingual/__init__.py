"""The analysis of a policy that is not in English, by models that all such languages share."""
