"""The Pusher stage."""
