"""The tools that a project declares in C#. Unity says what the methods are and runs them; all else is here."""
