"""The rules of D6, a module for each subject. `flow` leads to all the others."""
