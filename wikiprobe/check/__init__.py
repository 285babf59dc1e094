"""What did one change get wrong?"""
