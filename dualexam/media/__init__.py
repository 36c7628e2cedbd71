"""Images and video: between stored bytes and RGB arrays."""
