# Frame 2 of this is in cache/, in version 1 of the format. Its particles are in cached.csv.
fire:
  voxel_size: 0.1
  margin: 2
  fuels: {a: {tint: [0, 1, 0]}}
  sources:
    gas: {shape: {type: sphere, radius: 0.1}, position: [0.4, 0.4, 0.3]}
    log: {shape: {type: sphere, radius: 0.1}, position: [0.4, 0.4, 0.3], solid_fuel: 3}
particles:
  sparks: {rate: 50, life: {mean: 1, vary: 0.5}, speed: 1, spread: 30, follow_fire: 1}
  trail: {parent: {system: sparks, at: trail}, rate: 30}
