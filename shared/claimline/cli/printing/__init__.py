"""How reports and progress are shown in a terminal."""
