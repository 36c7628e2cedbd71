"""The readers and the rules that exams share, to turn a record into readings and verdicts."""
