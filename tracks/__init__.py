"""The exams that dualexam ships. Each is one folder, found through the entry point group `dualexam.exams`."""
