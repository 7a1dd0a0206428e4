"""The teacher's tool. Its public interface is the `course` command and nbgrader_config.py."""
