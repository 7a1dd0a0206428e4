"""Opens a download, copies it into submitted/, and reads what each student's folder holds."""
