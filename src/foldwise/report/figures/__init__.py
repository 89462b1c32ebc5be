"""Drawing. A figure is laid out in inches from the measured size of its text, so nothing is cut off."""
