"""Quinlan's fourteen Saturday mornings (Induction of decision trees, 1986), whose models are in every textbook."""

import pandas as pd

MORNINGS = """
sunny hot high no N      | sunny hot high yes N       | overcast hot high no P    | rain mild high no P
rain cool normal no P    | rain cool normal yes N     | overcast cool normal yes P | sunny mild high no N
sunny cool normal no P   | rain mild normal no P      | sunny mild normal yes P   | overcast mild high yes P
overcast hot normal no P | rain mild high yes N
"""
COLUMNS = ["outlook", "temperature", "humidity", "windy"]


def weather():
    words = MORNINGS.replace("|", " ").split()
    frame = pd.DataFrame([words[start : start + 5] for start in range(0, len(words), 5)], columns=[*COLUMNS, "class"])
    return frame[COLUMNS], frame["class"]


def morning(*cells):
    return pd.DataFrame([cells], columns=COLUMNS)
