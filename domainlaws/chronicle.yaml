# What ChronicleLaw's defaults ask of the Laws. Each Law and module also has defaults of its own.
persistence:
  classes:
    human: {authors: [author]}
    ratified: {authors: [author], proposers: [agent]}
    free: {authors: [author, agent]}

authority:
  approval_ttl: 7d
