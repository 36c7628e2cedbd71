"""`dualexam data export`: episodes for training, in the format of WebDataset."""
