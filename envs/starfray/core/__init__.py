"""The shared resolver: records, dice, events, turn order, outcomes and the batch loops."""
