package org.nd4jrust.memory;

import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.abstracts.DummyWorkspace;
import org.nd4j.linalg.api.memory.conf.WorkspaceConfiguration;
import org.nd4j.linalg.api.memory.enums.DebugMode;
import org.nd4j.linalg.api.memory.provider.BasicWorkspaceManager;

/** Keeps each thread's workspaces by name. */
public final class RustWorkspaceManager extends BasicWorkspaceManager {
  @Override
  public MemoryWorkspace createNewWorkspace() {
    return createNewWorkspace(defaultConfiguration);
  }

  @Override
  public MemoryWorkspace createNewWorkspace(WorkspaceConfiguration configuration) {
    return createNewWorkspace(configuration, MemoryWorkspace.DEFAULT_ID);
  }

  @Override
  public MemoryWorkspace createNewWorkspace(
      WorkspaceConfiguration configuration, String id, Integer device) {
    return createNewWorkspace(configuration, id);
  }

  @Override
  public MemoryWorkspace createNewWorkspace(WorkspaceConfiguration configuration, String id) {
    boolean bypassed = getDebugMode() == DebugMode.BYPASS_EVERYTHING;
    MemoryWorkspace created =
        bypassed ? new DummyWorkspace() : new RustWorkspace(configuration, id);
    setWorkspaceForCurrentThread(created, id);
    return created;
  }

  @Override
  public MemoryWorkspace getWorkspaceForCurrentThread(
      WorkspaceConfiguration configuration, String id) {
    ensureThreadExistense();
    MemoryWorkspace known = backingMap.get().get(id);
    return known != null ? known : createNewWorkspace(configuration, id);
  }

  /** A workspace that becomes unreachable takes its blocks with it, so nothing need watch it. */
  @Override
  protected void pickReference(MemoryWorkspace workspace) {}
}
