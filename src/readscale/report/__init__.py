"""Tables, figures and the HTML page, from the runs of a study."""
