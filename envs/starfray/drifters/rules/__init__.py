"""The rules of Void Drifters, a module for each subject. `flow` leads to all the others."""
