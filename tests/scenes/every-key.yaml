# Has every section, and every type of shape, force and light. Its files come from the test's own loader.
duration: 0.25
fire:
  voxel_size: 0.2
  margin: 2
  bounds: {min: [-0.8, -0.8, 0], max: [0.6, 0.6, 1.4]}
  look: {colors: {red: [500, 900, 1500, 1], green: [900, 1400, 2000, 1], blue: [1400, 2000, 3000, 1]}}
  forces:
    - {type: vortex, mask: {shape: {type: sphere}}}
    - {type: flow, file: flow}
    - {type: curve, points: [[0, 0, 0], [0, 0, 1]]}
  fuels: {oil: {}}
  sources:
    pool: {shape: {type: ring}, fuel: {oil: 1}, speed: 0.1}
    log: {shape: {type: cylinder, radius: 0.1, height: 0.3}, position: [0, 0, 0.3], solid_fuel: {oil: 2}}
volumes:
  cloud: {file: cloud}
  ramped: {file: mist, look: {colors: {ramp: {800: 0.5, 900: 1}}}}
  pictured: {file: mist, look: {colors: {picture: ramp.png}}}
particles:
  sparks:
    shape: {type: line}
    position: [0, 0, 0.6]
    rate: 200
    speed: 2
    color: {over_life: {0: 1, 0.1: 0}}
    bounce: {stick: true}
    follow_fire: 1
    mass: 0.001
    feeds_fire: {fuel: 0.5}
    draw: {style: streak}
    forces:
      - {type: random}
      - {type: attract}
      - {type: electromagnetic}
      - {type: eddy}
  smoke:
    shape: {type: rectangle}
    rate: 100
    color: {over_life: {0: 1, 0.1: 0}}
    die_when: [outside, invisible]
    bounds: {min: [-2, -2, -2], max: [2, 2, 2]}
    draw: {texture: puff}
  stars: {parent: {system: sparks, at: trail}, rate: 20}
  embers: {parent: {fire: flame}, rate: 20}
  bursts: {count: 3, life_frames: 3}
  flow: {steady: 5}
  chips: {count: 2, shape: {type: curve, points: [[0, 0, 0], [0, 0, 1], [0, 1, 1]], thickness: 0.03, closed: false}, draw: {style: mesh}}
  dust: {count: 2, shape: {type: mesh, file: rock, paint: {texture: mask, threshold: 0.1}}}
solids:
  crate: {shape: {type: box, size: 0.3}, position: [0.5, 0, 0]}
  sign: {shape: {type: polygon, points: [[0, 0], [0.2, 0], [0, 0.2]]}, position: [0, 0.5, 0.5]}
  rock: {shape: {type: mesh, file: rock}, position: [-0.5, 0, 0]}
  chip: {shape: {type: mesh, vertices: [[0, 0, 0], [0.1, 0, 0], [0, 0.1, 0]], triangles: [[0, 1, 2]]}}
include:
  more: {scene: part.yaml}
lights:
  sun: {type: sun}
  bulb: {type: point}
  torch: {type: spot}
  panel: {type: area}
camera: {file: camera}
render: {size: [12, 12], background: plate.png, photons: {count: 200}}
