"""What training rows teach about slots beyond their spans: resolved values, roles, groups and implied slots."""
