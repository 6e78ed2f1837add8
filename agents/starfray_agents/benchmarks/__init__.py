"""Speed measurements: Starfray beside the other engines that are installed."""
