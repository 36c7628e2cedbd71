"""`dualexam view`: a local web app over a store, an audit bundle or a sample to label."""
