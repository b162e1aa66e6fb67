"""What a run leaves behind: Allure's results and report, and JUnit XML."""
