"""The sections of the report that hold no tests."""
