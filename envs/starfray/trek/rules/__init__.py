"""The rules of Trek, a module for each subject. `flow` leads to all the others."""
