# What DispatchLaw's defaults ask of the Laws. Each Law and module also has defaults of its own.
observation:
  skew: 5m
  keep: 1d

authority:
  max_waiting: 100
