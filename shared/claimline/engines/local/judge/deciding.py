Reading=read=refutations=None
