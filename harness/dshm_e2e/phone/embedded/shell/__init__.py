"""The programs behind `mobile: shell`, answering in Android's formats."""
