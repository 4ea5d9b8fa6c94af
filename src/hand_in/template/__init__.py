"""The sections of a hand-in. src/hand_in/section.rs joins them into one file, in which they share their names.

Graders run old Pythons, so nothing here needs more than 3.9.
"""
