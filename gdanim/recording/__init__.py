"""What a finished run is. Pictures, frame data and summaries are made from this alone."""
