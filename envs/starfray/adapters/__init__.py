"""The PettingZoo and Gymnasium interfaces, written once for every ruleset."""
