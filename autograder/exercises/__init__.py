"""The exercises: a package for each chapter, named `chNN_topic`, and a module for each exercise."""
