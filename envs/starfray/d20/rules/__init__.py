"""The rules of d20, a module for each subject. `flow` leads to all the others."""
