"""One file or folder for each thing that a person can ask. skill.py has their contract."""
