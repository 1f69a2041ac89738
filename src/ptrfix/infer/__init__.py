"""What is known about a value, as terms over the text that the user wrote."""
