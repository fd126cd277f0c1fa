"""What should not be learnt from: identifiers, leaks and repeated rows."""
