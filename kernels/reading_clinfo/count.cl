// The first work-item of a group writes down how many work-items the group has.
kernel void count(global int *counted)
{
    if (get_local_id(0) + get_local_id(1) + get_local_id(2) == 0)
        *counted = get_local_size(0) * get_local_size(1) * get_local_size(2);
}
