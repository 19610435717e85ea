# x
fire: {sources: {a: {shape: {type: disc}}}}
