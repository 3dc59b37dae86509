"""Cards and upload, for runs, fitted scorers and corpora."""
