"""OPP-115's ten categories, as that corpus spells them."""

from enum import StrEnum


class Category(StrEnum):
    FIRST_PARTY = "First Party Collection/Use"
    THIRD_PARTY = "Third Party Sharing/Collection"
    CHOICE = "User Choice/Control"
    ACCESS = "User Access, Edit and Deletion"
    RETENTION = "Data Retention"
    SECURITY = "Data Security"
    POLICY_CHANGE = "Policy Change"
    DO_NOT_TRACK = "Do Not Track"
    AUDIENCES = "International and Specific Audiences"
    OTHER = "Other"
