"""What marks a missing cell, besides a blank."""

SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!")
UNKNOWN = frozenset(["?", "<null>", *SPREADSHEET_ERRORS])
"""Missing in any column, unless the user lists other marks."""

NOT_AVAILABLE = frozenset(
    spelling for word in ("NA", "N/A", "N.A.", "NaN", "Null", "<NA>") for spelling in (word, word.lower(), word.upper())
)
"""Missing among numbers, even if those are codes. Among words they may be names, as NA is of North America."""

NOT_A_NUMBER = NOT_AVAILABLE | {"None", "none", "missing", "Missing", "-", "--", "\u2013", "\u2014", ".", "\\N"}
"""Missing in a numeric column."""
