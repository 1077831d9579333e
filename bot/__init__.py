"""The conversation: skills and wording. It knows no platform."""
