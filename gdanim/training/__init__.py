"""Training that was done elsewhere: a `Recorder` in the user's loop, the file that it saves, and trainers' logs.

Each of them becomes a `History`, which is plain numbers. Histories become a `Recording`.
"""
