"""The web service that Moodle offers its mobile app, which any teacher may use."""
