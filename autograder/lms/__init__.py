"""One module for each LMS, with its file names, its gradebook export and its upload."""
