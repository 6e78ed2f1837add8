"""What one request, and the server as a whole, may take."""

MAX_BODY_BYTES = 1 << 20
MAX_REPLAY_BYTES = 16 << 20
MAX_REPLAY_MOVES = 10_000
MAX_OPEN_BATTLES = 256
IDLE_SECONDS = 3600  # after which an unfinished battle is still kept, but no longer counts as open
MOST_LISTED = 100  # battles in one reply
MOST_COMPLETING = 256  # orders that come with one
MAX_PLAYOUTS = 1000  # for one decision of `search:N`
MAX_ROUND_LIMIT = 300  # which bounds the length of a playout, and of a battle's log
MOST_BALANCING = 2  # searches at a time
