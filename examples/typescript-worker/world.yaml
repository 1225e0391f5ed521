version: 1
containers:
  - {id: west, center: [0, 0, 0], size: 64}
  - {id: east, center: [64, 0, 0], size: 64}
