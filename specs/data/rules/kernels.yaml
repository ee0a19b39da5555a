# Rules on a whole launch, which belong to no API.
rules:
  tiling-unset:
    kind: state
    checked_by: native.running
    severity: warning
    statement: On a device the host's tiling function sets each field. Here one that is not given is 0.
    evidence: documented
    source: Kernel-Tiling/GET_TILING_DATA.md
  pointers-unchecked:
    kind: state
    checked_by: native.session
    severity: warning
    statement: A pointer into GM acts as GetValue and SetValue do. The model follows only so many accesses in a launch.
    evidence: documented
    source: GlobalTensor/GetValue.md
  output-untouched:
    kind: state
    checked_by: outputs
    severity: warning
    statement: An output that no core writes usually means a wrong tiling key, a length of 0 or the wrong kind of core.
    evidence: documented
    source: Kernel-Tiling/TILING_KEY_IS.md
  output-partly-written:
    kind: state
    checked_by: outputs
    severity: warning
    statement: Bytes of an output that no core writes keep what GM held before. The cause is usually a lost tail or row.
    evidence: documented
    source: DataCopy.md
