globalThis.sample = [['éclair', 2], ['tart', 1], ['éclair', 3]];
