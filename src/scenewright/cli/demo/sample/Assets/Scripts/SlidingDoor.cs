using UnityEngine;

/// <summary>Slides aside while something stands in its trigger.</summary>
[RequireComponent(typeof(BoxCollider))]
public class SlidingDoor : MonoBehaviour
{
    [Tooltip("The part that moves.")]
    [SerializeField] private Transform panel;

    [Tooltip("How far the panel slides, in its parent's space.")]
    [SerializeField] private Vector3 travel = new Vector3(2f, 0f, 0f);

    [Tooltip("Metres per second.")]
    [Range(0.1f, 10f)]
    public float speed = 1.5f;

    public bool locked;

    private Vector3 closedPosition;
    private int visitors;

    private void Awake() => closedPosition = panel.localPosition;

    private void OnTriggerEnter(Collider other) => visitors++;

    private void OnTriggerExit(Collider other) => visitors--;

    private void Update()
    {
        var goal = visitors > 0 && !locked ? closedPosition + travel : closedPosition;
        panel.localPosition = Vector3.MoveTowards(panel.localPosition, goal, speed * Time.deltaTime);
    }
}
