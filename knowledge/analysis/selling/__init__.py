"""Does a policy say that it sells data? A rule turns its sentences' roles into a verdict."""
