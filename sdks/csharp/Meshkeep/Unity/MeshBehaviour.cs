using System;
using UnityEngine;

namespace Meshkeep.Unity
{
    /// <summary>Runs a <see cref="Worker"/> in Unity's loop. Derive the server's one such component from it.</summary>
    public abstract class MeshBehaviour : MonoBehaviour
    {
        private Worker? mesh;

        /// <summary>The worker, from <c>Awake</c> on. It joins in the background, and is a member once its health says so.</summary>
        public Worker Mesh => mesh ?? throw new InvalidOperationException("the worker starts in Awake; call base.Awake() first");

        /// <summary>Sets the id and the types. Warnings and errors go to Unity's console unless this says otherwise.</summary>
        protected abstract void Configure(WorkerOptions options);

        /// <summary>Starts the worker. Subscribe to its events after this.</summary>
        protected virtual void Awake()
        {
            var options = new WorkerOptions
            {
                Log = warning => Debug.LogWarning("Meshkeep: " + warning),
                OnError = (where, thrown) => Debug.LogError($"Meshkeep: an error in {where}: {thrown}"),
            };
            if (Application.targetFrameRate > 0) options.TickPeriod = TimeSpan.FromSeconds(1.0 / Application.targetFrameRate);
            Configure(options);
            mesh = Worker.Start(options);
        }

        /// <summary>Polls once the frame's other scripts have moved their objects.</summary>
        protected virtual void LateUpdate()
        {
            if (mesh == null) return;
            mesh.Poll();
            // The time since this frame began, without the wait for the next.
            mesh.ReportTick(TimeSpan.FromSeconds(Math.Max(0, Time.realtimeSinceStartupAsDouble - Time.unscaledTimeAsDouble)));
        }

        /// <summary>Saves every change, while the scene's objects can still be read.</summary>
        protected virtual void OnApplicationQuit() => mesh?.Dispose();

        /// <inheritdoc cref="OnApplicationQuit"/>
        protected virtual void OnDestroy() => mesh?.Dispose();
    }
}
